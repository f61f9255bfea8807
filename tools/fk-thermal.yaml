version: 1
tools:
- name: thermal_sensors
  description: List this machine's temperature sensors, with each one's reading, its critical point, and whether it is proven to work.
  words: [temperature, how hot, cpu heat, overheating, thermal, sensor, laptop hot, degrees]
  safety: read-only
  inputs:
    sysfs: {type: path, access: read, description: "A copy of another machine's /sys. Leave it out for this machine."}
  run: [fk-thermal, sensors, '--sysfs={sysfs}']
  output: records
  examples:
  - files: {sys/class/thermal/thermal_zone0/type: acpitz, sys/class/thermal/thermal_zone0/temp: '41850'}
    args: {sysfs: sys}
    contains: '41.85'
