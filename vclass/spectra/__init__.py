"""The Fourier kernels, fast and exact."""
