# Installs the terms of each package that NOTICES.md names, as Debian gives them, and the texts that those refer to.
function(glint_install_licenses destination)
    file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../NOTICES.md rows REGEX "\\| `[^`]+` \\|$")
    list(TRANSFORM rows REPLACE ".*`([^`]+)` \\|$" "\\1")
    foreach(package IN LISTS rows)
        # Debian 13 added the suffix to some names.
        foreach(name IN ITEMS ${package} ${package}t64)
            install(FILES /usr/share/doc/${name}/copyright DESTINATION ${destination} RENAME ${name} OPTIONAL)
        endforeach()
    endforeach()
    install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${destination} OPTIONAL)
endfunction()
