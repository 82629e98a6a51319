# Whether the client tells the solver its CPU.
cpu_naming:
  - named
  - unnamed
