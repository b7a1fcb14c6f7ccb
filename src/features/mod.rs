//! Features of the patch around a candidate: wedge energies and Gabor coefficients.
