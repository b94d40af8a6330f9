/* Asks what Libxml2.java asks. */
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <stdio.h>

const char *zlibVersion(void);

int main(void) {
    xmlInitParser();
    const char text[] = "<r><n k='\xc4\xc1'>40</n><n k='\xce\xc5\xd4'>7</n><n k='\xc4\xc1'>2</n></r>";
    xmlXPathContext *context = xmlXPathNewContext(xmlReadMemory(text, sizeof text - 1, "memory", "KOI8-R", 0));
    printf("%s\n%ld\n", zlibVersion(), (long)xmlXPathCastToNumber(xmlXPathEval(BAD_CAST "sum(//n[@k='да'])", context)));
}
