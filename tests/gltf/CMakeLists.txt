find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

glint_test(gltf SOURCES appearance_test.cpp geometry_test.cpp model_check_test.cpp scene_test.cpp
    LINKS glint_task glint_cuda draco::draco meshoptimizer::meshoptimizer)
target_include_directories(gltf-tests SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
target_compile_definitions(gltf-tests PRIVATE tinygltf=glint_tinygltf)
