"""The benchmark's races, by name. Each takes a scale, which multiplies its number of bodies."""

import collision_races
import solver_races

RACES = {
    race.__name__: race
    for race in (
        solver_races.pyramid,
        solver_races.many_pyramids,
        solver_races.hull_pile,
        solver_races.mixer,
        solver_races.ragdolls,
        solver_races.joint_net,
        solver_races.sleepy_town,
        collision_races.furniture,
        collision_races.debris_on_hills,
        collision_races.fountain,
        collision_races.traffic,
        collision_races.bouncing_gas,
        collision_races.rubble_on_gravel,
        collision_races.cylinders_on_rough,
        collision_races.compounds_on_stairs,
    )
}
