# cleave_gpu_architectures(RESULT NVCC GPUS) gives the CMAKE_CUDA_ARCHITECTURES for GPUS, which is "present" or "all".
# A card without machine code of its own has its driver compile PTX at the first start. That takes half a minute, and
# a driver that is older than the toolkit refuses it.
function(cleave_gpu_architectures result nvcc gpus)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)

  if(gpus STREQUAL "all")
    set(wanted 80 86 89 90 100)
    set(architectures 75-virtual)
  elseif(gpus STREQUAL "present")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    string(REPLACE "." "" wanted "${cards}")
    list(FILTER wanted EXCLUDE REGEX "^([1-6].|7[0-4])$")  # older than Turing
    if(failed OR NOT wanted)
      # As on a cluster's login node: machine code for Hopper, and PTX for any other card.
      set(${result} 75-virtual 90-real PARENT_SCOPE)
      return()
    endif()
    set(architectures "")
  else()
    message(FATAL_ERROR "CLEAVE_GPUS is '${gpus}'. Use present or all, or set CMAKE_CUDA_ARCHITECTURES.")
  endif()

  list(REMOVE_DUPLICATES wanted)
  list(SORT wanted COMPARE NATURAL)
  foreach(card IN LISTS wanted)
    if(card IN_LIST known)
      list(APPEND architectures ${card}-real)
    else()
      message(WARNING "${nvcc} has no machine code for sm_${card}, so that card will compile PTX at its first start. "
                      "Use a later CUDA Toolkit to avoid that.")
    endif()
  endforeach()
  # PTX for the newest of them, or as near as this nvcc comes, serves any later card.
  list(GET wanted -1 newest)
  foreach(card IN LISTS known)
    if(card LESS_EQUAL newest)
      set(nearest ${card})
    endif()
  endforeach()
  set(${result} ${architectures} ${nearest}-virtual PARENT_SCOPE)
endfunction()
