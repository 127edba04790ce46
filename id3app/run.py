"""The script that `id3 app` runs, since an installed package has no app.py."""

from id3app.page import show

show()
