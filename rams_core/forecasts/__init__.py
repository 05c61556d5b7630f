"""Forecasts from final scores, by a Kalman filter that carries over between seasons. Ours."""
