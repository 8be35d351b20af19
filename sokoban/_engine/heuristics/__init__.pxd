# Admissible lower bounds on the pushes that remain.
