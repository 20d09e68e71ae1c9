# The headers, the library, and the files by which find_package and pkg-config find them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/knightfast")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(DIRECTORY "${headers}/" TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
install(
    TARGETS knightfast knightfast_batch
    EXPORT knightfast
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
)
install(
    EXPORT knightfast
    NAMESPACE knightfast::
    FILE knightfastConfig.cmake
    DESTINATION "${package_dir}"
)
write_basic_package_version_file(knightfastConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/knightfastConfigVersion.cmake" DESTINATION "${package_dir}")

# The paths in knightfast.pc start from the file itself, so that an install can be moved.
set(from "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH relative_includedir "${from}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/knightfast.pc.in knightfast.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/knightfast.pc" DESTINATION "${pkgconfig_dir}")
