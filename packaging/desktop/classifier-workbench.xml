<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-classifier-workbench">
    <comment>Classifier Workbench project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="classifier-workbench"/>
    <glob pattern="*.workbench"/>
  </mime-type>
</mime-info>
