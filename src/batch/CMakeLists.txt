glint_library(batch
    SOURCES batch.cpp cluster.cpp cluster_render.cpp job.cpp job_list.cpp journal.cpp preflight.cpp runner.cpp
        socket.cpp worker.cpp
    LINKS glint_task)

option(GLINT_MPI "Build the module for --mpi if MPI is found" ON)
if(GLINT_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
endif()
if(GLINT_MPI AND MPI_CXX_FOUND)
    add_library(glint-mpi MODULE mpi_transport.cpp)
    target_link_libraries(glint-mpi PRIVATE glint_options MPI::MPI_CXX)
    set_target_properties(glint-mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(glint_batch glint-mpi)
endif()
