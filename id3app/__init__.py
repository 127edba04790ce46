"""The Streamlit dashboard over id3core."""
