- id: shaderfacts
  name: shaderfacts
  description: Find races, hangs, undefined behaviour and wasted work in shaders.
  entry: shaderfacts lint --force-exclude
  language: python
  require_serial: true
  # Shaders, headers and the project's file. A header stands for the shaders that include it.
  files: (?i)(\.(vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall|glsl|hlsl|slang|spvasm|h|inc|hlsli|fxh|glslh|slangh)|(^|/)shaderfacts\.toml)$
