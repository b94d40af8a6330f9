@echo off
rem Runs Berth's executable jar on the Java in JAVA_HOME, or else on the PATH. JAVA_OPTS goes to the JVM.
setlocal
if not defined BERTH_JAR set "BERTH_JAR=%~dp0..\lib\berth.jar"
set "BERTH_JAVA=java"
if defined JAVA_HOME set "BERTH_JAVA=%JAVA_HOME%\bin\java.exe"

rem Felix uses Unsafe, which Java 24 and later warn of unless told. Older ones do not know the option.
"%BERTH_JAVA%" -XX:+IgnoreUnrecognizedVMOptions --sun-misc-unsafe-memory-access=allow %JAVA_OPTS% -jar "%BERTH_JAR%" %*
set BERTH_STATUS=%ERRORLEVEL%
if %BERTH_STATUS%==9009 echo berth: cannot find Java; install Java 17 or later, or set JAVA_HOME 1>&2
exit /b %BERTH_STATUS%
