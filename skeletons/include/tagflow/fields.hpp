#pragma once

// Write-once fields and their kernels, with all of tagflow.hpp. See docs/fields.md.

#include <tagflow/skeletons/fields/array.hpp>
#include <tagflow/skeletons/fields/field.hpp>
#include <tagflow/skeletons/fields/field_program.hpp>
#include <tagflow/skeletons/fields/instance.hpp>
#include <tagflow/skeletons/fields/kernel_builder.hpp>
#include <tagflow/skeletons/fields/store.hpp>
#include <tagflow/skeletons/fields/streams.hpp>
#include <tagflow/skeletons/fields/terms.hpp>
#include <tagflow/tagflow.hpp>
