glint_test(batch
    SOURCES batch_test.cpp job_file_test.cpp outputs_test.cpp program.cpp program_test.cpp workers_test.cpp
    LINKS glint_batch glint_cuda)
add_dependencies(batch-tests glint glint-emulated)
if(TARGET glint-ocio)
    target_compile_definitions(batch-tests PRIVATE GLINT_HAS_OCIO)
endif()
if(TARGET glint-mpi)
    target_compile_definitions(batch-tests PRIVATE GLINT_MPIRUN="${MPIEXEC_EXECUTABLE}")
endif()
