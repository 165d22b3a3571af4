glint_test(edit
    SOURCES editing_test.cpp json_draft_test.cpp random_edits_test.cpp saving_test.cpp
    LINKS glint_staging glint_cuda_emulated)
