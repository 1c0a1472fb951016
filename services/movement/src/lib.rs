//! Reach, routes, order checks, bots and the marching phases.
