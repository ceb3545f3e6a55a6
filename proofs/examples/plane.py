"""A point of ℝ², and its coordinates."""

from verify.symbolic import Space, inner, vector

plane = Space("R2", dimension=2)
z = plane.vector("z")
z_1, z_2 = inner(z, vector(1, 0)), inner(z, vector(0, 1))
