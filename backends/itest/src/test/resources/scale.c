/* Runs the op Scale of a library that it is linked to, and then an op of TensorFlow's own, as OpLibraryIT does. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { TF_FLOAT = 1 };

const char *TF_Version(void);
void *TF_NewStatus(void);
int TF_GetCode(const void *status);
const char *TF_Message(const void *status);
void *TF_AllocateTensor(int type, const int64_t *dims, int rank, size_t bytes);
void *TF_TensorData(const void *tensor);
void *TFE_NewContextOptions(void);
void *TFE_NewContext(const void *options, void *status);
void *TFE_NewTensorHandle(const void *tensor, void *status);
void *TFE_TensorHandleResolve(void *handle, void *status);
void *TFE_NewOp(void *context, const char *name, void *status);
void TFE_OpAddInput(void *op, void *input, void *status);
void TFE_Execute(void *op, void **outputs, int *count, void *status);

static void *status;

static void check(void) {
    if (TF_GetCode(status) == 0) return;
    fprintf(stderr, "%s\n", TF_Message(status));
    exit(1);
}

static float applied(void *context, const char *name, float x) {
    void *input = TF_AllocateTensor(TF_FLOAT, NULL, 0, sizeof x), *output;
    *(float *)TF_TensorData(input) = x;
    void *op = TFE_NewOp(context, name, status);
    check();
    TFE_OpAddInput(op, TFE_NewTensorHandle(input, status), status);
    TFE_Execute(op, &output, &(int){1}, status);
    check();
    return *(float *)TF_TensorData(TFE_TensorHandleResolve(output, status));
}

int main(void) {
    status = TF_NewStatus();
    void *context = TFE_NewContext(TFE_NewContextOptions(), status);
    check();
    printf("%s\n%a\n%a\n", TF_Version(), applied(context, "Scale", 0.1f), applied(context, "Erf", 0.1f));
}
