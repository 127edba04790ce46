"""Keeping a shared host up, and making it forget its visitors.

Nothing is imported here, since the worker process must start without Streamlit.
"""
