"""A checked program to a plan: the steps of each rule, stratum by stratum."""
