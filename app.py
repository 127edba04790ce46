"""The dashboard. Start it with `id3 app`, or with `streamlit run app.py --server.address localhost`."""

from id3app.page import show

show()
