# CPack runs this before it packs. CMake has made the folders under the builder's umask, which must
# not decide who may use the package.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY}
                COMMAND_ERROR_IS_FATAL ANY)
