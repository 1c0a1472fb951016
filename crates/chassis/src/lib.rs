//! What every service stands on: bus, store, replica, telemetry.
