"""What every layer uses: errors, progress, atomic output and compiled kernels."""
