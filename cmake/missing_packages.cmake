# Names the system's packages that a build through pip may lack, since pip cannot install them as ./run does. It
# only warns, because the libraries may come from elsewhere. pip shows the warning if the build then fails.
execute_process(COMMAND bash -c [[source packages.sh && missing_packages "${build_packages[@]}" | xargs]]
                WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}" OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE)
if(missing)
  message(WARNING "mote may lack some packages. On Debian and Ubuntu, run this; elsewhere, install their equivalents:\n"
                  " sudo apt-get install ${missing}")
endif()
