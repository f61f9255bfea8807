version: 1
tools:
- name: thermal_sensors
  description: List this machine's temperature sensors, with each one's reading, its critical point, and whether it is proven to work.
  words: [temperature, how hot, cpu heat, overheating, thermal, sensor, laptop hot, degrees]
  safety: read-only
  run: [fk-thermal, sensors]
  output: records
  examples:
  - {contains: sensor}
