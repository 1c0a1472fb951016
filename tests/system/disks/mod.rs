//! Stores on disks that lose power or fill up, and stores that are damaged or lost.

mod damage;
mod full;
mod power;
mod trial;
