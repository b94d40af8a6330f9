/* Asks what Curl.java asks. */
#include <curl/curl.h>
#include <stdio.h>
#include <unistd.h>

static size_t print(char *data, size_t size, size_t count, void *unused) {
    (void)size, (void)unused;
    printf("%.*s\n", (int)count, data);
    return count;
}

int main(void) {
    curl_global_init(CURL_GLOBAL_ALL);
    puts(curl_version());
    char directory[2048], url[4096];
    snprintf(url, sizeof url, "file://%s/curl.c", getcwd(directory, sizeof directory));
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_RANGE, "3-20");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, print);
    CURLcode result = curl_easy_perform(curl);
    printf("%d\n", result);
    return result;
}
