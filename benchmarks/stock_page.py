"""The peer: a page as Streamlit is usually written, with a slider and plotly.express."""

import numpy as np
import plotly.express as px
import streamlit as st

angle = st.slider("Angle", 0, 180, 20)
x = np.random.default_rng(0).standard_normal((300, 3)) * (2, 1, 0.5)
cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
first, second = cos * x[:, 0] - sin * x[:, 1], sin * x[:, 0] + cos * x[:, 1]
if st.query_params.get("view") == "3d":
    figure = px.scatter_3d(x=first, y=second, z=x[:, 2], title=f"Turned by {angle}")
else:
    figure = px.scatter(x=first, y=second, title=f"Turned by {angle}")
st.plotly_chart(figure)
