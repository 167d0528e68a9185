extern int counter, pair[2];
int work(int);
int total(const int *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) {
add: s += work(a[i]);
  }
  return s + pair[1];
}
bool operator>(const struct Box &, const struct Box &) {
  counter = -2;
  return __atomic_add_fetch(&counter, 3, __ATOMIC_RELAXED);
}
int last(int n) { return work(n + 0x12345678); }
