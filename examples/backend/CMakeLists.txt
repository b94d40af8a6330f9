cmake_minimum_required(VERSION 3.16)
project(scale C)

find_package(Berth 1.0 REQUIRED)
berth_add_backend(scale scale.c)
