# Installs the terms of each package that NOTICES.md names, as Debian gives them, and the texts that those refer to.
function(glint_install_licenses destination)
    file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../NOTICES.md rows REGEX "\\| `[^`]+` \\|$")
    list(TRANSFORM rows REPLACE ".*`([^`]+)` \\|$" "\\1")
    foreach(package IN LISTS rows)
        install(FILES /usr/share/doc/${package}/copyright DESTINATION ${destination} RENAME ${package} OPTIONAL)
    endforeach()
    install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${destination} OPTIONAL)
endfunction()
