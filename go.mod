module gcc-toolkit

go 1.26.8
