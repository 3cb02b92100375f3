"""Results as figures. A figure is a value, drawn by plotly on a screen and by matplotlib on paper."""
