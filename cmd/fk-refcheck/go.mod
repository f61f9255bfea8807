module fieldkit/cmd/fk-refcheck

go 1.26.0

require fieldkit/lib v0.0.0

replace fieldkit/lib => ../../lib
