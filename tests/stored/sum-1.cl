kernel void sum(global const int* a, global const int* b, global int* total) {
  total[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
