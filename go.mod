module example.com/refleet

go 1.26.8
