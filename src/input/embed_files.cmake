# Writes OUTPUT, the definition of embedded_files(): the bytes of each of FILES under its path in FOLDER.
set(rows "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name "${FOLDER}" "${path}")
  file(READ "${path}" bytes HEX)
  file(SIZE "${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"src/input/embedded_files.hpp\"

#pragma GCC diagnostic ignored \"-Woverlength-strings\"

const std::vector<cleave::EmbeddedFile>& cleave::embedded_files() {
  static const std::vector<EmbeddedFile> files{
${rows}  };
  return files;
}
")
