{% load static %}// The addresses change with each release, which makes the browser install this again.
self.kept = {
  page: "{% url 'offline' %}",
  files: ["{% static 'bundles/site.css' %}", "{% static 'speedsite/icons/icon.svg' %}"],
  icon: "{% static 'speedsite/icons/icon-192.png' %}",
};
importScripts("{% static 'bundles/worker.js' %}");
