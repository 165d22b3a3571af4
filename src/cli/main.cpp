#include "glint/program.h"

int main(int argc, char** argv) { return glint_run_program(argc, argv); }
