"""The simulation: worlds, bodies, shapes, collision, the solver, joints, controls and conveyors."""
