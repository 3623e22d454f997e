; The bomb that a oneshot drops as it scans.
{{ tune("beyond", 1, 1, 30) }}

mine    dat     <1, <beyond
