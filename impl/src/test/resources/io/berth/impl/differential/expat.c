/* Asks what Expat.java asks. */
#include <expat.h>
#include <stdio.h>

static void start(void *unused, const char *name, const char **attributes) {
    (void)unused;
    printf("%s %s\n", name, attributes[1]);
}

static void end(void *unused, const char *name) {
    (void)unused;
    printf("/%s\n", name);
}

int main(void) {
    XML_Expat_Version version = XML_ExpatVersionInfo();
    printf("%d.%d.%d\n", version.major, version.minor, version.micro);
    XML_Parser parser = XML_ParserCreate("UTF-8");
    XML_SetElementHandler(parser, start, end);
    const char text[] = "<a x='1'><é y='&lt;&#x3b1;'/></b>";
    printf("%d\n", XML_Parse(parser, text, sizeof text - 1, 1));
    puts(XML_ErrorString(XML_GetErrorCode(parser)));
}
