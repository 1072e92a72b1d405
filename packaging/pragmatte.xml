<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pragmatte">
    <comment>Pragmatte graph</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.pmat"/>
  </mime-type>
</mime-info>
