// A shader that checks itself. `zero` keeps the compiler from knowing a value, so that the device computes with it.
layout(binding = 0, std430) buffer Outcome {
    uint failed_line;
    uint checks;
    int zero;
};

#define EXPECT(condition) { checks++; if (!(condition)) failed_line = __LINE__; }
#define HIDDEN(type, value) (type(value) + type(zero))
