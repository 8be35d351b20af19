# What several searches share. Every file holds inline functions, which each module compiles in.
