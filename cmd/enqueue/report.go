package main

type reportCommands struct{}
