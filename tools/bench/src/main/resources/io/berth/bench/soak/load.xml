<?xml version="1.0" encoding="UTF-8"?>
<component xmlns="http://www.osgi.org/xmlns/scr/v1.4.0" name="load" immediate="true" init="3" deactivate="stop">
  <implementation class="io.berth.bench.soak.Load"/>
  <reference name="sample" parameter="0" interface="io.berth.api.BackendProvider" target="(name=sample)"/>
  <reference name="cpu" parameter="1" interface="io.berth.api.BackendProvider" target="(name=cpu)"/>
  <reference name="report" parameter="2" interface="java.util.function.Consumer"/>
</component>
